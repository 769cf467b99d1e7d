// The module that wasm-bindgen writes from src/lib.rs.

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function start(canvas: HTMLCanvasElement, stored: [string, Uint8Array][]): Promise<void>;
export function serve(number: number, kind: string | undefined, parcel: Uint8Array): void;
export function widgets(): string;

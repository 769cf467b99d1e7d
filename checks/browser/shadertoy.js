// Runs in a page: draws the Image tab in the element `image` at time 0, as Shadertoy would.

const canvas = document.getElementsByTagName("canvas")[0];
const gl = /** @type {WebGL2RenderingContext} */ (canvas.getContext("webgl2"));

const SOURCES = {
  [gl.VERTEX_SHADER]: "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }",
  [gl.FRAGMENT_SHADER]: `precision highp float;
    precision highp int;
    uniform vec3 iResolution;
    uniform float iTime;
    uniform vec4 iMouse;
    ${document.getElementById("image")?.textContent}
    out vec4 shadertoy_color;
    void main() { mainImage(shadertoy_color, gl_FragCoord.xy); }`,
};

const program = gl.createProgram();
Object.entries(SOURCES).forEach(([stage, source]) => {
  const shader = /** @type {WebGLShader} */ (gl.createShader(Number(stage)));
  gl.attachShader(program, shader);
  gl.shaderSource(shader, `#version 300 es\n${source}`);
  gl.compileShader(shader);
  if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(String(gl.getShaderInfoLog(shader)));
});
gl.linkProgram(program);
gl.useProgram(program);
gl.uniform3f(gl.getUniformLocation(program, "iResolution"), canvas.width, canvas.height, 1);
gl.drawArrays(gl.TRIANGLES, 0, 3);

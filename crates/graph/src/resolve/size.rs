//! What counts towards [`limits::NODES`](crate::limits::NODES).

use crate::{Input, Network};

/// A node's bulk is roughly its bytes in a file. This much costs as much to expand as one more node.
const NODE_BULK: usize = 256;
/// The bulk of a key, or of a number, wire or list, beside the bytes of any text in it.
const ITEM_BULK: usize = 8;

/// The nodes that one use of a network counts as. An ordinary node is one; long lists and long
/// names add more, or a small file could use a bulky group until memory ran out.
pub(super) fn size(network: &Network) -> usize {
    let nodes = network.nodes().map(|(_, node)| {
        1 + (node.name().len() + node.kind().len() + bulk(node.inputs())) / NODE_BULK
    });
    let defaults = network.parameters.iter().map(|(name, parameter)| (name, &parameter.default));
    nodes.sum::<usize>() + bulk(defaults.chain(network.outputs())) / NODE_BULK
}

fn bulk<'a>(entries: impl IntoIterator<Item = (&'a String, &'a Input)>) -> usize {
    let mut bulk = 0;
    for (key, input) in entries {
        bulk += ITEM_BULK + key.len();
        input.walk(&mut |part| {
            bulk += ITEM_BULK
                + match part {
                    Input::Keyword(text) | Input::Parameter(text) | Input::Loose(text) => {
                        text.len()
                    }
                    Input::Wire(wire) => wire.output.as_ref().map_or(0, String::len),
                    Input::Number(_) | Input::Flag(_) | Input::Color(_) | Input::List(_) => 0,
                };
        });
    }
    bulk
}

//! What `bake` says of choices that it made and values that it lost.

use serde_json::json;

use crate::scratch::Scratch;

fn messages(scratch: &Scratch, flags: &str) -> String {
    let outcome = scratch.feed(&format!("bake a.json --size 2 --corners --out . {flags}"), "");
    assert_eq!(outcome.status, Some(0), "{}", outcome.messages);
    outcome.messages
}

#[test]
fn it_says_which_values_were_clipped() {
    let scratch = Scratch::with(json!({ "roughness": "@at.x", "height": "@at.x" }), json!({}));
    assert_eq!(messages(&scratch, "--format png"), "", "they could be, but none is");
    for (flags, file, held) in [
        ("--output roughness", "a_roughness.png", "0 to 1"),
        ("--output roughness --preset unity", "a_mask.png", "0 to 1"),
        ("--output roughness --format ktx2", "a_roughness.ktx2", "0 to 1"),
        ("--output height --format png", "a_height.png", "0 to 1"),
        ("--output height --format r16 --range -2,2", "a_height.r16", "-2 to 2"),
    ] {
        let said = messages(&scratch, &format!("--region -1,0,4,1 {flags}"));
        let expected = format!("runs from -1 to 3, and {file} clipped it to the range {held}\n");
        assert!(said.contains(&expected), "{flags}: {said}");
    }
    assert_eq!(messages(&scratch, "--region -1,0,4,1 --format exr"), "");
}

#[test]
fn it_says_why_a_map_is_an_exr_and_what_is_left_beside_it() {
    let scratch = Scratch::with(json!({ "height": "@scaled" }), json!({}));
    assert_eq!(messages(&scratch, "--set gain=1"), "");
    let said = messages(&scratch, "--set gain=3");
    assert!(
        said.contains("a_height.exr is an EXR, because `height` can lie anywhere from 0 to 3"),
        "{said}"
    );
    assert!(said.contains("an older a_height.png lies beside a_height.exr"), "{said}");
    assert!(messages(&scratch, "--set gain=1").contains("an older a_height.exr lies beside"));
    assert!(messages(&scratch, "--preset godot").contains("would read a PNG as 8 bits"));
}

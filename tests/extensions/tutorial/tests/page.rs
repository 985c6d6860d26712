//! Keeps the page's code equal to this crate's.

#[test]
fn the_page_shows_this_crate() {
    let page = include_str!("../../../../docs/extension.md");
    let blocks: Vec<_> =
        page.split("```rust\n").skip(1).map(|rest| rest.split("```").next()).collect();
    assert_eq!(blocks, [Some(include_str!("../src/lib.rs")), Some(include_str!("rules.rs"))]);
}

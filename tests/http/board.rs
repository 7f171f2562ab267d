use crate::support::*;

#[test]
fn three_formats_from_either_side_with_no_key() {
    let app = TestApp::start(&["--api-keys", "secret"]);
    let board = |options: &str| app.get(&format!("/v1/board?fen=4k3/8/8/8/4P3/8/8/4K3&{options}"));
    let svg = board("last_move=e2e4&arrows=e8e7,e1e1");
    assert_eq!(svg.header("content-type"), "image/svg+xml");
    assert_eq!((svg.text.matches("<rect").count(), svg.text.matches("<g ").count()), (64, 5));
    let from_black = board("format=text&orientation=black&last_move=e2e4").text;
    assert!(from_black.starts_with("1 . . . K . . . .\n2 . . . * . . . .\n"), "{from_black}");
    assert_eq!(board("format=emoji").text.lines().nth(4), Some("⬜🟫⬜🟫♙🟫⬜🟫 4"));
    board("arrows=%3Cscript%3E").problem(422, "invalid_value");
}

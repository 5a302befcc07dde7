//! Moves are taken from what marks an answer, and never from prose.

use tilepdb_formats::answer::read;
use tilepdb_formats::moves::{Written, with_run_lengths};

#[test]
fn a_marked_answer_is_found() {
    for text in [
        "R D R",
        "Right → Down → Right",
        "The blank is on the left.\nAnswer: R, D, R",
        "**Answer:** right, down, right.",
        "Answer: U\nThat fails. Final answer: RDR",
        "Answer: **RDR** (3 moves)\n\nThis is **optimal**.",
        "Answer:\n```text\nR\nD\nR\n```\nDone.",
        "Answer:\n1. Right\n2. Down\n3. Right\nAll done.",
        "So the answer is RDR. That solves it.",
        "Answer: RDR\nI doubt that a better answer is possible.",
        "{\"answer\": \"RDR\", \"why\": \"short\"}",
        "<think>Answer: U</think>RDR",
        "Maybe L.</think>\n<answer>R D R</answer>",
        "So the moves are $\\boxed{\\text{R}, \\text{D}, \\text{R}}$.",
        "**RDR**",
        "The sequence **R D R** solves it.",
        "Here it is:\n```\nright down right\n```",
        "1. Look at the board\n2. Think\n\n**Result**\n**RDR**",
        "My moves:\n1) Right\n2) **Down**\n3) Right",
        "- Right\n- Down\n- Right",
        "Solution: RDR\nMoves: 3",
        "Moves: R D R\n```\n1 2 3\n4 5 6\n7 8 _\n```",
        "Answer: RDR. 3 moves in all.",
        "Answer:\n\n1. Right\n\n2. Down\n\n3. Right",
        "Answer:\n\n- Right\n\n- Down\n\n- Right\n\nThat is all there is to it.",
        "Answer: Right. Then Down. Then Right.",
        "Answer: Right\nthen down\nthen right\nDone.",
        "Solution: RDR\nFinal answer: 3",
        "Answer: RDR\nFinal answer: 3",
        "Answer: RDR\n\nThe blank goes right (R), then down (D), and then right again.",
        "Answer: RDR\n\nCheck:\n1. Right (tile 4)\n2. Down (tile 5)\n3. Right (tile 8)",
        "Answer: RDR\n\nRight, down, right.",
        "Answer: RDR\n\nThanks!",
        "Answer:\n1. Right\n2. Down\n3. Right\n\n1. The first move frees tile 4.",
        "Moves:\n1. Right\n1. Down\n1. Right",
        "The steps are\n1. Right\n1. Down\n1. Right",
        "So:\n**Right**\n\n**Down**\n\n**Right**",
        "$\\boxed{R}$, $\\boxed{D}$, $\\boxed{R}$",
        "$\\boxed{RDR}$\n\n$\\boxed{RDR}$",
        "Answer: right, then down\u{a0}and then right",
    ] {
        assert_eq!(read(text), "RDR".parse(), "{text}");
    }
    for text in [
        "Answer: 4 5 8 (3 moves)\n\n1 2 3\n4 5 6\n7 8 0",
        "Answer: 4 5 8. 3 moves in all.\nLength: 3",
    ] {
        assert_eq!(read(text), Ok(Written::Tiles(vec![4, 5, 8])), "{text}");
    }
    assert_eq!(read("1. Down\nAnswer: 8"), Ok(Written::Tiles(vec![8])));
    assert_eq!(read("1. 4\n2. 5\n3. 8"), Ok(Written::Tiles(vec![4, 5, 8])));
}

#[test]
fn prose_is_not_searched_for_moves() {
    for text in [
        "I would go right, though down looks good too.",
        "I cannot solve this.",
        "First go **right**, then see.",
        "Try **R D**, or else **D R**.",
        "Answer: RDR\nNo. Final answer: I do not know",
        "Answer: go right and then down",
        "<think>Answer: RDR",
        "1. Right\n2. Then go down\n3. Right",
        "The board is\n```\n1 2 3\n0 4 6\n7 5 8\n```",
        "Answer:",
        "Answer: Right (tile 7), Right (tile 8)",
        "Answer: Right. Right. Done.",
    ] {
        assert!(read(text).is_err(), "{text}: {:?}", read(text));
    }
}

#[test]
fn an_answer_that_may_go_on_is_not_read_in_part() {
    for text in [
        "Answer:\nDown\nRight\nLfet\nUp",
        "Answer:\nDown\nRight\nLfet",
        "Answer:\n- Down\n- Right\n- Go left",
        "Answer:\n\n1. Down\n\n2. Rihgt\n\n3. Up",
        "Answer:\nDown\nRight\nhere comes the part that is hard\nLeft\nUp",
        "Answer:\nDown (tile 5)\nRight (tile 8)",
        "Answer: Down. Rihgt.",
        "Answer: Down. Then move the blank right.",
        "Answer: D R (then left)",
        "Answer: D R\nLfet, Up",
        "Answer: DRUL\nRRXD",
        "Answer: D R\n\nL U",
        "Answer: 5 8\n6 x 4",
        "Solution: DR\nFinal answer: 5",
        "1. Down\n2. Right\nLeft",
        "```\nD R\n```\nand then left",
        "Go **D R** and then left.",
        "\\boxed{D R}, then L",
    ] {
        assert!(read(text).is_err(), "{text}: {:?}", read(text));
    }
}

#[test]
fn run_lengths_read_back() {
    assert_eq!(with_run_lengths("RRDDDL"), "R2D3L");
    assert_eq!(read(&with_run_lengths(&"U".repeat(12))), "U".repeat(12).parse());
}

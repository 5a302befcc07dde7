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
        "Answer: right, then down\u{a0}and then right",
    ] {
        assert_eq!(read(text), "RDR".parse(), "{text}");
    }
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
fn run_lengths_read_back() {
    assert_eq!(with_run_lengths("RRDDDL"), "R2D3L");
    assert_eq!(read(&with_run_lengths(&"U".repeat(12))), "U".repeat(12).parse());
}

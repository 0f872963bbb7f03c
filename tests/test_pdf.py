"""What the PDF loader leaves out, and what it joins."""

from conftest import sentences

from benchmarks.formats import pdf


def test_pdf_rejoins_words_and_drops_running_heads(make):
    pages = [
        ["Journal of Foxes 1", "A Heading", "The well-known fox of the old story met a wonder-", "ful owl there, and both of them were very well-", "known among all the beasts of the old Anglo-", "1"],
        ["Journal of Foxes 2", "Saxon woods, where nobody could hope to under-", "2"],
        ["Journal of Foxes 3", "stand a word of what they said to each other.", "3"],
    ]  # fmt: skip
    assert sentences(make({"a.pdf": pdf(pages)})) == [
        "A Heading",
        "The well-known fox of the old story met a wonderful owl there, and both of them were very well-known among all the"
        " beasts of the old Anglo-Saxon woods, where nobody could hope to understand a word of what they said to each other.",
    ]


def test_pdf_drops_the_numbers_that_point_to_notes(make):
    lines = ["The theory^12^ of the fox is old.^3,4^ It says that 9 km^2^ of woods", "hide vitamin B12, Covid19 and Fig.3 (so they say)^5^ from us."]  # fmt: skip
    assert sentences(make({"a.pdf": pdf([lines])})) == [
        "The theory of the fox is old.",
        "It says that 9 km2 of woods hide vitamin B12, Covid19 and Fig.3 (so they say) from us.",
    ]


def test_pdf_drops_the_heads_of_chapters_and_the_lines_of_contents(make):
    heads = ["1", "Chapter 1: Foxes 2", "3 A Book", "1.2 Dens 4", "Chapter 2: Owls 5"]
    body = [
        [f"The {word} line of this page has no number.", f"And the {word} ends here, as it should."]
        for word in "red tan old big shy".split()
    ]
    contents = ["Foxes . . . . . . . . 2", "Owls............5", "Wait . . . . . and see what happens next."]
    found = sentences(
        make({"a.pdf": pdf([contents, *([head, *lines] for head, lines in zip(heads, body, strict=True))])})
    )
    assert found == [contents[2], *(line for lines in body for line in lines)]

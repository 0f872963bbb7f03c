TEXTS = [
    'We make tea. we make tea here. They make it and make it. We make tea. He said "make tea" again.'
    " We make extraordinary tea. We make tea, and we drink tea all day and all night. They make it",
    "Make it, we say. We take it. They take tea.",
]


def test_examples_are_whole_short_and_different_and_the_easiest_come_first(make):
    corpus = make([text.replace(". we", ".\n\nwe") for text in TEXTS])
    found = corpus.examples("make", min_words=3, max_words=6)["sentence"]
    assert found == ["We make tea.", "Make it, we say.", "We make extraordinary tea."]


def test_a_gap_fill_sheet_has_a_key_that_restores_its_sentences(make, cli):
    corpus = make(TEXTS)
    options = ["examples", corpus.path, "make|take", "--min-words", 3, "--top", 4, "--gap-fill"]
    sheet, key = cli(*options, "--format", "worksheet").out.split("\fKey\n")
    bank, *gapped = filter(None, sheet.splitlines())
    answers = dict(line.split(". ") for line in key.strip().splitlines())
    assert bank == "Fill each gap with one of: make, take"
    assert sorted(answer.lower() for answer in answers.values()) == ["make", "make", "take", "take"]
    for line in gapped:
        number, sentence = line.split(". ", 1)
        assert "ake" not in sentence and sentence.replace("________", answers[number]) in " ".join(TEXTS)
    assert "--gap-fill" in cli("ngrams", corpus.path, "--format", "worksheet").err

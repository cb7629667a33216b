"""Finds quotations. Straight and curly marks give the same result wherever the spacing shows which way they face."""

from bisect import bisect_right

from storyplanner.extractors.tokens import Parse, Token

_LONGEST = 600  # tokens: a mark that is never closed mustn't turn the rest of a novel into speech


def _opens(parse: Parse, token: Token) -> bool | None:
    text, offset = parse.clean.text, token.offset
    space_before = offset == 0 or text[offset - 1] in " ([—"
    space_after = text[offset + 1 : offset + 2] in " ,.;:)?!"
    if space_before != space_after:
        return space_before
    mark = parse.clean.original[parse.clean.source(offset)]
    return True if mark in "“‘«„" else False if mark in "”’»" else None


def mark_quotes(parse: Parse) -> None:
    """Fill in `parse.quotes` and each token's `quote`. A quotation inside another is part of the outer one."""
    tokens, paragraphs = parse.tokens, parse.clean.paragraphs
    opened: Token | None = None

    def close(end: int) -> None:
        assert opened is not None
        inside = range(opened.i + 1, end)
        for index in inside:
            tokens[index].quote = len(parse.quotes)
        parse.quotes.append(inside)

    for token in tokens:
        if token.text not in ('"', "'"):
            continue
        opens = _opens(parse, token)
        if opened is not None:
            paragraph = bisect_right(paragraphs, opened.offset)
            if paragraph < len(paragraphs) and paragraphs[paragraph] <= token.offset and opens:
                if opened.text == '"':  # speech that runs on into the next paragraph isn't closed
                    close(bisect_right(tokens, paragraphs[paragraph] - 1, key=lambda t: t.offset))
                opened = None
            elif token.i - opened.i > _LONGEST:
                opened = None
        if opened is None:
            if opens or (opens is None and token.text == '"'):
                opened = token
        elif token.text == opened.text:
            if opens:
                opened = token
            elif token.tag != "POS" or not tokens[token.i - 1].lower.endswith("s"):
                close(token.i)
                opened = None

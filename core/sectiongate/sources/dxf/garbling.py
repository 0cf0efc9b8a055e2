"""Spots text that was read in the wrong encoding. It never guesses the right one."""

import re

# What the bytes from 0x80 up become in the Western code page, which files declare by default.
_HIGH = f"[{bytes(range(0x80, 0x100)).decode('cp1252', 'ignore')}]"
_SIGNS = re.compile(
    "|".join(
        (
            "\ufffd",  # bytes that the encoding does not have
            r"\?{3}",  # letters lost when the file was saved
            f"{_HIGH}{{4}}",  # two Korean or Chinese characters, or a Cyrillic or Greek word
            f"(?:{_HIGH}{{2}} +){{2}}{_HIGH}{{2}}",  # a title with spaces between its characters
            f"(?:[ƒ‚†‡ˆ‰‹Œ•˜™›œ](?:[@-~]|{_HIGH})){{2}}",  # Shift-JIS
            f"[ÂÃ][\xa0-¿˜–œŸ]|â[€ˆ‰Œ]{_HIGH}",  # UTF-8
        )
    )
)


def looks_garbled(text: str) -> bool:
    return _SIGNS.search(text) is not None

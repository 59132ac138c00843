"""Why an encoding was proposed, and why the best reading won."""

from mojiscope.engine.messages.message import Message

BOM = Message("the file starts with an invisible mark that names this encoding (BOM, {code})")
CALLER = Message("the settings or the sender say {label}")
XML = Message("the XML declaration says {label}")
META = Message("a <meta> tag says {label}")
CSS = Message("@charset says {label}")
CODING = Message("a coding line says {label}")
UTF_7 = Message("what follows each + is spelt as UTF-7 spells letters")
SHIFTS = Message("the file has the codes with which this encoding switches alphabets")
UNITS = Message("the bytes come in groups of {count}, as this encoding writes them")
ASCII = Message("there are no special letters, and plain ones are the same in UTF-8")
UTF_8 = Message("the bytes follow the strict rules of UTF-8, which seldom happens by chance")
SOME_UTF_8 = Message("some of the bytes follow the strict rules of UTF-8")
VALID = Message("all of the bytes can be read as characters")
NEARLY_VALID = Message("nearly all of the bytes can be read as characters")
PAIRS = Message("at first sight, the letters could form words")
OPINION = Message("{name} says {label}")
UNKNOWN_LABEL = Message("{reason}, which is no known encoding")

READ_AS = Message("The bytes are read as {encoding}.")
READ_AS_PROPOSED = Message("The bytes are read as {encoding}, first proposed by the {detector} detector.")
PROPOSED = Message("The detectors proposed:")
PROPOSAL = Message("{detector} ({kind}): {reason} → {encodings}")
KINDS = {
    "declarative": Message("declarative"),
    "structural": Message("structural"),
    "statistical": Message("statistical"),
}
NOTHING = Message("nothing")
AND_MORE = Message("{names} and {count} more", "{names} and {count} more")
DISLIKED = Message("Words that look wrong in each reading:")
NOTHING_DISLIKED = Message("nothing stands out")

WHAT_AN_ENCODING_IS = Message(
    "A file holds only numbers, called bytes. An encoding is the key that turns them into letters, and the "
    "wrong key garbles them."
)
BEST_KEY = Message("The key that fits this file best is {encoding}.")
SEVERAL_KEYS = Message("Parts of this file need different keys: {encodings}.")
GARBLED_BEFORE_SAVING = Message(
    "But a program once opened the text with the wrong key, and saved the wrong letters. "
    "mojiscope retraces its steps."
)
LETTERS_LOST = Message(
    "Where a letter became “?” or “�”, the file no longer holds it, and no key brings it back."
)
CLUES = Message("The encodings that were tried, and why:")

FALSE_DECLARATION = Message("The file is labelled wrongly: {reason}, but {why}.")
NO_SUCH_ENCODING = Message("no such encoding exists")
NOT_VALID = Message("the bytes cannot be read in that encoding")
HAS_JUNK = Message("read that way the text has nonsense such as {word}")
FAR_LIKELIER = Message("the text is far likelier as {encoding}")

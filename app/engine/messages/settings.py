"""What is wrong with a setting. The settings' own names are never translated."""

from mojiscope.engine.messages.message import Message

NOT_UTF_8 = Message("a settings file must be saved as UTF-8")
NOT_A_LIST = Message('{setting}: expected a list of names such as ["a", "b"], not {value!r}')
NOT_A_NAME = Message("{setting}: expected a name in quotes, not {value!r}")
NOT_A_SIZE = Message("html_scan_bytes: expected a whole number above 0, not {value!r}")
NOT_A_SHARE = Message("threshold: expected a number from 0 to 1, not {value!r}")
NOT_A_TABLE = Message('known: expected a table of lines such as "*.csv" = "windows-1252"')
SETTING_IN_TABLE = Message("known: {setting} is a setting of its own; move it above [known]")
EXPECTED_A_TABLE = Message("{setting}: expected a table, not {value!r}")
PATTERN_NEEDS_QUOTES = Message("{setting}: put the pattern that starts with {pattern!r} in quotes")

RUN_AND_EXCLUDED = Message("detectors contradicts exclude: list the ones to run, or the ones to leave out")
AGAINST_OVERRIDE = Message("override contradicts {setting}: a fixed encoding turns detection off")
NO_DETECTOR_LEFT = Message("{setting}: no detector is left to run")
SCAN_IS_OFF = Message("{setting} is set, but the html-meta detector is turned off")
UNSERVED = Message("languages contradicts encodings: none of these encodings served them")
NEEDS_EXTRA = Message("detectors: {module} needs mojiscope's `second-opinions` extra")
NEEDS_PYICU = Message("detectors: icu needs the package PyICU")

UNKNOWN_SETTING = Message("unknown setting {name!r}; {advice}")
UNKNOWN_STRATEGY = Message("unknown strategy {name!r}; {advice}")
UNKNOWN_SCAN = Message("unknown scan {name!r}; {advice}")
UNKNOWN_DETECTOR = Message("unknown detector {name!r}; {advice}")
DID_YOU_MEAN = Message("did you mean {name!r}?")
CHOOSE_FROM = Message("choose from {names}")

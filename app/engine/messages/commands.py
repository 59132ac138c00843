"""What the command line says."""

from mojiscope.engine.messages.message import Message

IN_PLACE_ALONE = Message("--in-place goes with neither -o nor standard input")
SEVERAL_NEED_A_PLACE = Message("for several files, give -o FOLDER, --in-place or --dry-run")
SEVERAL_NEED_A_FOLDER = Message("for several files, -o must be a folder")
NAMES_NEED_A_FOLDER = Message("--names goes with -o FOLDER, --in-place or --dry-run")
MISSPELT_COMMAND = Message("no such command or file: {given!r}; did you mean {command!r}?")
UNKNOWN_COMMAND = Message("no such command or file: {given!r}; the commands are {commands}")
TWO_WAYS_WITH_LOSSES = Message("--on-loss goes with none of -c, //TRANSLIT and //IGNORE")
ONE_MISREADING = Message("give one --misread, and no --recipe; for other columns, run fix again on the copy")
UNKNOWN_ENDING = Message("unknown ending {ending!r}; an encoding may end in //TRANSLIT or //IGNORE")

WOULD_REPLACE_INPUT = Message(
    "{path} is the original file, which standard input reads; name it with --in-place to keep a backup"
)
CANNOT_SPOOL = Message(
    "A pipe's data cannot be kept in the temporary folder: {cause}. Make room, or set TMPDIR to another."
)
NOT_FOR_A_TERMINAL = Message("the copy is not text, and a terminal cannot show it; give -o FILE")
CANNOT_WRITE_OUT = Message("standard output cannot be written: {cause}")

OUTCOME = Message("{name}: {status}. {detail}")
FAILURE = Message("{name}: {status}: {detail}")
WOULD_BE_CONVERTED = Message("would be converted")
WOULD_BE_UNCHANGED = Message("would be unchanged")
WOULD_BE_SKIPPED = Message("would be skipped as binary")
WOULD_BE_HELD = Message("would be held for review")
TOTAL = Message("{count:,} file: {tally}", "{count:,} files: {tally}")
DRY_TOTAL = Message(
    "{count:,} file: {tally} (a dry run: nothing was written)",
    "{count:,} files: {tally} (a dry run: nothing was written)",
)

TRY_FORCE = Message("{problem}; --force replaces it")
TRY_IN_PLACE = Message("{problem}; --in-place writes over it and keeps a backup")
PAST_LACKING = Message(
    "Nothing was written. Choose another --to, or --on-loss nearest, references or question-marks."
)
PAST_UNDECODABLE = Message(
    "Nothing was written. "
    "Choose another --from, or --on-loss keep-bytes (for binary values) or question-marks."
)
TRY_A_COPY = Message("Write a copy with -o, or add --force to write over it all the same.")
NOT_CHECKED = Message("{name}: not checked. {detail}")
NOT_ALL_CHECKED = Message(
    "{total}; {count:,} more is not text, or was not opened",
    "{total}; {count:,} more are not text, or were not opened",
)
TRY_FROM = Message("Name the right one to settle it, as in --from {encoding}")
TRY_FIX = Message("{summary} `convert` leaves that as it is; `fix` repairs what is sure.")
TRY_ACCEPTING = Message("--accept-doubtful makes the doubtful repairs too.")
GARBLED_WITH_OTHER_COLUMNS = Message(
    "With the other columns left as they are, {count:,} word still looks garbled.",
    "With the other columns left as they are, {count:,} words still look garbled.",
)
TRY_MISREAD = Message(
    "If you know how it was garbled, name that, as in --misread windows-1251:windows-1252 (written:read)."
)
TRY_GUESS = Message("--guess fills in the likeliest letters; some of them will be wrong.")
REPAIRED = Message("{summary} {count:,} repair.", "{summary} {count:,} repairs.")
LEFT_ALONE = Message("left as it is at line {line:,}, column {column:,}: {message}")
LEFT_IN_CELL = Message("left as it is in cell {cell}: {message}")
TRY_AS_TEXT = Message("--format text converts it as plain text anyway.")
TRY_NAMES = Message("`mojiscope fix --names` repairs such names.")
NAME_REPAIRED = Message("{path}: the name becomes “{name}”.")
NAME_WOULD_BE_REPAIRED = Message("{path}: the name would become “{name}”.")
CHECKED = Message("{count:,} file checked: {findings}", "{count:,} files checked: {findings}")
FINDINGS = Message("{count:,} finding", "{count:,} findings")
NOT_COUNTED = Message(
    "{total}; {count:,} doubtful one is listed only with --strict",
    "{total}; {count:,} doubtful ones are listed only with --strict",
)
RANKED = Message("{confidence:>4}  junk {junk:.2f}  {title}  {preview}")

LEFT_OUT = Message("left out {reason}")
NOTHING_TO_EVALUATE = Message("found no files in folders named after their encodings")
SCORE = Message("{tool:10} {right:,} of {count:,} right ({share:.1%}), {milliseconds:.1f} ms a file")
CONFUSION = Message("  {count:,} × {truth} taken for {answer}")

NOT_ONE_TEXT = Message("{path} ({format}) is not one text; fix_file writes a repaired copy of it")

NO_WINDOW = Message(
    "mojiscope-headless has no window. `mojiscope --help` lists its commands; "
    "for the window, uninstall it and install mojiscope."
)
NO_DISPLAY = Message("There is no display: run this from a desktop, or connect with `ssh -X`.")
QT_WILL_NOT_LOAD = Message("The window cannot start ({cause}).")
QT_WILL_NOT_START = Message("Error: The window cannot start. Check that the display is there.")
INSTALL_LIBRARIES = Message(
    "Install Qt's system libraries (on Debian or Ubuntu: sudo apt install {packages})."
)
REINSTALL_QT = Message("Install Qt again: python -m pip install --force-reinstall PySide6-Essentials.")
REINSTALL_PROGRAM = Message(
    "Some of its files may be missing or damaged: install mojiscope again, or unpack its whole folder again."
)
WITHOUT_WINDOW = Message("`mojiscope detect` and `mojiscope fix` work without the window.")

"""About files that are made of parts: archives, mail, workbooks and documents."""

from mojiscope.engine.messages.message import Message, PartName

ZIP = Message("zip archive")
MAIL = Message("mail message")
MAILBOX = Message("mailbox")
EXCEL = Message("Excel workbook")
WORD = Message("Word document")
POWERPOINT = Message("PowerPoint presentation")
SPREADSHEET = Message("OpenDocument spreadsheet")
OPEN_DOCUMENT = Message("OpenDocument file")

CONTENT = PartName("content")
INSIDE = PartName("{outer}, {inner}")
PACKED = Message("{inner}, in a {outer}")
NAMES = PartName("names")
UNICODE_NAMES = PartName("names in UTF-8")
SHEET = PartName("sheet {name}")
SHEET_NAMES = PartName("names of sheets")
DEFINED_NAMES = PartName("defined names")
FORMULA_TEXT = PartName("text in formulas")
OTHER_TEXT = PartName("other text")
COMMENTS = PartName("comments")
BODY = PartName("text")
MAIL_HEADERS = PartName("headers in {label}")
MAIL_RAW_HEADERS = PartName("headers")
MAIL_TEXT = PartName("part {number} ({kind})")
ATTACHED_MAIL = PartName("attached message {number}")
MAIL_NUMBER = PartName("message {number:,}")

DAMAGED = Message("this {format} is damaged or cut short, and cannot be read ({cause})")
EXPANDS_TOO_FAR = Message(
    "this {format} expands past the limit of {times} times its size; unpack it first, if you trust it"
)
ENDS_TOO_SOON = Message("it ends in the middle of its data")
AFTER_THE_END = Message(
    "{count:,} byte after the packed data is not examined, and stays only in a packed copy.",
    "{count:,} bytes after the packed data are not examined, and stay only in a packed copy.",
)
MEMBERS_OVERLAP = Message("its members overlap")
POINTS_OUTSIDE = Message("it points to a place before its start")
NO_SUCH_MEMBER = Message("it lacks {name}")
XML_TOO_LARGE = Message(
    "a paragraph, row or list in {name} of this {format} is over {mebibytes} MiB, which is the limit"
)
XML_NOT_PLAIN = Message(
    "{name} in this {format} is encrypted, defines entities or is not in the encoding that it names"
)
MESSAGE_TOO_LARGE = Message("a message in it is over {mebibytes} MiB, which is the limit")
LINES_CHANGED = Message("a line, row or cell cannot be added to or removed from {name}")
NOT_A_TEXT_CELL = Message("cell {cell} of {name} holds no text, so it cannot be changed here")
NOT_FOR_XML = Message("a document cannot hold the control character {code}")

IS_SIGNED = Message("This {format} is signed, and a repair would break its signature.")
ATTACHED_MAIL_KEPT = Message("An attached message stays as it was sent. Save it as a file to repair it.")
SIGNED_MAIL = Message(
    "{count:,} message is signed or encrypted, and is left alone.",
    "{count:,} messages are signed or encrypted, and are left alone.",
)
MALFORMED_MAIL = Message(
    "{count:,} message has a line among its headers that is none, and is left alone.",
    "{count:,} messages have a line among their headers that is none, and are left alone.",
)
DKIM = Message(
    "The DKIM signature of a repaired message, which servers check on delivery, no longer fits it."
)
UNREAD_MEMBERS = Message(
    "{count:,} member is encrypted or packed in a rare way, so only its name is examined.",
    "{count:,} members are encrypted or packed in a rare way, so only their names are examined.",
)
NAME_KEPT = Message("The name {old} is left as it is, because {new} is taken or not allowed.")
PROPERTY_NAMES_KEPT = Message("Names of properties stay as they are, since fields and programs look them up.")
TEXT_KEPT = Message(
    "{old} is left as it is, because a formula, field, macro or pivot table might not work with {new}."
)
REFERENCES_FOLLOW = Message(
    "Formulas and filters that quote a repaired name or text now quote its repair, so their results hold."
)
KEEPS_ITS_ENCODING = Message("This {format} has an encoding and line ends of its own, which are kept.")
ARCHIVE_IN_FOLDER = Message("This is an archive. In a folder, those are opened only when asked for.")

TRUE_LABEL = Message("This text is fine, and in {encoding} as its label says.")
FALSE_LABEL = Message("This text is in {encoding}, but it is labelled “{label}”, so readers garble it.")
NO_LABEL = Message("This text is in {encoding}, but nothing says so, and some readers garble it.")
ALL_SOUND = Message("The text in this {format} is fine: there is nothing to repair.")
NO_TEXT = Message("This {format} has no text to examine.")
SOME_DAMAGED = Message(
    "This {format} has text that is garbled or not in UTF-8, in {count:,} part.",
    "This {format} has text that is garbled or not in UTF-8, in {count:,} parts.",
)
SOME_IN_DOUBT = Message(
    "This {format} has {count:,} part whose text is in doubt or cannot be repaired.",
    "This {format} has {count:,} parts whose text is in doubt or cannot be repaired.",
)
PARTS_LEFT = Message(
    "{count:,} part is held for review, and is in the copy as it was.",
    "{count:,} parts are held for review, and are in the copy as they were.",
)
PART_KEPT = Message(
    "{name} is in the copy as it was, because its repair would not read back rightly. At {place}, {cause}."
)
BAD_BASE64 = Message("A text part is not valid base64, and is left alone.")

NO_HEADERS = Message("it does not start with headers")
WRONG_SIZE = Message("it is shorter than its first line says")

# Places and reasons, for a copy that does not read back rightly.
LIST_OF_MEMBERS = Message("the list of members")
NOT_READABLE = Message("it cannot be read ({cause})")
NOT_AS_DECIDED = Message("the text is not what was decided")
CHANGED_UNASKED = Message("something has changed that needed no repair")
OTHER_PARTS = Message("its parts are not those of the original")
OTHER_ELEMENTS = Message("the elements are not those of the original")
OTHER_MESSAGES = Message("the messages are not divided as in the original")
OTHER_HEADERS = Message("the headers or addresses are not those of the original")
NAME_TWICE = Message("two things have one name")
LEADS_ELSEWHERE = Message("a link or a formula no longer leads to what it named")

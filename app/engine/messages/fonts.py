"""What happened to text that a known table undoes."""

from mojiscope.engine.messages.message import Message, PartName

FONT = PartName("font {name}")

VNI = Message("Typed in a VNI font")
TCVN3 = Message("Typed in a TCVN3 font")
TCVN3_CAPITALS = Message("Typed in a TCVN3 font of capitals")
KRUTI_DEV = Message("Typed in the Kruti Dev font")
PREETI = Message("Typed in the Preeti font")
BIJOY = Message("Typed in a Bijoy font")
ZAWGYI = Message("Typed in the Zawgyi font")
ACCENTS_BEFORE = Message("Accents set apart, before their letters")
ACCENTS_AFTER = Message("Accents set apart, after their letters")
T1_LIGATURES = Message("Ligatures left as the codes of TeX's T1 fonts")
OT1_LIGATURES = Message("Ligatures left as the codes of TeX's OT1 fonts")
LIGATURES_AS_ACCENTS = Message("TeX's ligatures read as PDFDocEncoding")
PRIVATE_LIGATURES = Message("Ligatures left as private-use characters")
VISUAL_ORDER = Message("Right-to-left text stored from left to right")
BYTE_ALPHABET = Message("Left in a tokenizer's byte alphabet")

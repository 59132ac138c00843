"""Model-written texts, and the accidents that garble them."""

FRENCH = "Le café était fermé, alors nous sommes allés à la crêperie près de l’église."
GERMAN = "Die Straße führt über die Brücke zum größten Gebäude der Stadt."
POLISH = "Wczoraj wieczorem poszliśmy z przyjaciółmi na długi spacer wzdłuż rzeki."
TURKISH = "Dün akşam İstanbul'da arkadaşlarımla güzel bir yemek yedik."
RUSSIAN = "Вчера вечером мы долго гуляли по набережной и говорили о книгах."
GREEK = "Χθες το βράδυ περπατήσαμε δίπλα στη θάλασσα και μιλήσαμε για βιβλία."
HEBREW = "אתמול בערב הלכנו לטייל ליד הים ודיברנו על ספרים."
ARABIC = "ذهبنا أمس إلى السوق واشترينا بعض الفواكه والخضروات."
THAI = "เมื่อวานนี้เราไปตลาดและซื้อผลไม้หลายอย่าง"
JAPANESE = "昨日は友達と一緒に図書館へ行って、新しい本を借りました。"
KOREAN = "어제 저녁에 친구들과 함께 공원에서 산책을 했습니다."
CHINESE = "昨天晚上我们一起去图书馆借了几本新书。"
TRADITIONAL = "昨天晚上我們一起去圖書館借了幾本新書。"
ARTICLE = (
    "When a program picks the wrong encoding, a word comes out as `CafÃ©` "
    "and nobody can read it any more. It is easy to repair."
)

LEGACY = [
    (FRENCH, "cp1252"), (GERMAN, "cp850"), (FRENCH, "mac_roman"), (POLISH, "cp1250"), (POLISH, "iso8859_2"),
    (TURKISH, "cp1254"), (RUSSIAN, "cp1251"), (RUSSIAN, "koi8_r"), (RUSSIAN, "cp866"), (GREEK, "cp1253"),
    (HEBREW, "cp1255"), (ARABIC, "cp1256"), (THAI, "cp874"), (JAPANESE, "cp932"), (JAPANESE, "euc_jp"),
    (JAPANESE, "iso2022_jp"), (KOREAN, "cp949"), (KOREAN, "johab"), (KOREAN, "iso2022_kr"), (CHINESE, "gbk"),
    (CHINESE, "hz"), (TRADITIONAL, "cp950"), (GERMAN, "cp273"), (RUSSIAN, "utf-16-le"),
    (CHINESE, "utf-16-be"), (FRENCH, "utf-32-le"), (JAPANESE, "utf-16"),
]  # fmt: skip
TEXTS = list(dict.fromkeys(text for text, _ in LEGACY))


def misread(text, written="utf-8", as_if="cp1252"):
    """As Windows does it: a byte with no character becomes the control of the same number."""
    return "".join(bytes([byte]).decode(as_if, "ignore") or chr(byte) for byte in text.encode(written))


def table(*cells, rows=1):
    return "id,text\r\n" + "".join(f"{number},{cell}\r\n" for number, cell in enumerate(cells * rows))

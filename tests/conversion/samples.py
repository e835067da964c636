"""Short texts in each form, with model-labelled spellings."""

from tests.conversion.roman import traditional

STANDARD = traditional("moŋgol ulus-un nom bain_a")
# As native typists enter it: the codes of u for o, and a plain space before the suffix.
MENKSOFT = (
    "\ue2f2\ue291\ue2bc\ue2ea\ue291\ue2f9 \ue28c\ue2fa\ue291\ue2ff \ue291\ue2b5 "
    "\ue2b3\ue291\ue2f3 \ue2c1\ue26d\ue281\ue2b6\ue26a"
)
ZCODE = (
    "\u188c\u186d\u186a\u188a\u1871\u1871\u186d\u1890 \u1865\u186d\u1891\u186d\u1893 \u186d\u1867 "
    "\u186f\u186d\u188d \u1873\u186a\u186c\u186c\u1870\u1868"
)
LOOSE = traditional("muŋgul olos-ün num bein_e")

CYRILLIC = "Өнөөдөр бүх хүүхэд сургуульдаа явсан."
STAND_INS = "Єнєєдєр бvх хїїхэд сургуульдаа явсан."
ARIAL_MON = "ªíººäºð á¿õ õ¿¿õýä ñóðãóóëüäàà ÿâñàí."

MANCHU = "ᠮᠠᠨᠵᡠ ᡤᡳᠰᡠᠨ ᠪᡝ ᠠᠮᠠ ᡳ ᠣᠯᠣᠰ ᡨᠠᠴᡳᠮᠪᡳ"
OTHERS = {
    "Manchu": MANCHU,
    "Manchu lines of shared letters": f"{MANCHU}\nᠨᠣᠮᠣᠨ ᠰᠣᠯᠪᠠᠰᠣ\nᡳ\nᡶᡳᡵ\nᡝᡵᡴᡝ",
    "Xibe": "ᠰᡞᠪᡝ ᡤᡞᠰᡠᠨ ᡞ ᠪᡞᡨᡥᡝ",
    "Todo": "ᡐᡆᡑᡆ ᡋᡅᡔᡅᡎ ᡕᡅᠨ ᠨᡆᡏ",
    "Ali Gali": "ᢀᠣᠸᠠ ᠮᠠᢏᢈ ᠰᢈ",
    "Manchu in Menksoft": "\ue2f1\ue26c\ue2b8\ue31d\ue3b5 \ue266\ue2f4\ue268",
    "Ukrainian": "Європа і Україна мають свої традиції.\nЇї\nє",
    "Ukrainian with no і": "Вона має свою думку, поважає її.",
    "Russian": "Это было в XV веке, см. пункт v.",
    "Buryat": "Буряад хэлэн дээрэ олон ном хэблэгдэдэг байhан, бvхы хvнvvд уншадаг юм.",
    "garbled Russian": "Ñåãîäíÿ âñå äåòè ïîøëè â øêîëó.",
    "French": "Où était-il né ? À côté d'Évry, déjà créé : 3 × 4 ÷ 2.",
    "Icelandic": "Þú átt að fá það í ár.",
    "icons": "\ue2c4 Download\n\ue264\n\ue250 Up \ue2c6\ue2c7",
    "a sheet of icons": " ".join(map(chr, range(0xE234, 0xE350))),
    "icons with no spaces": "".join(map(chr, range(0xE234, 0xE350))),
    "Japanese custom characters": "山\ue2c8\ue2ca太郎さん",
    "emoji": "👩\u200d💻 10\u202fkm",
}

"""Recognises a language by its code or its name, as people head a column with it."""

import re
import unicodedata

# The code, then ISO 639-2 codes in capitals, then names: English, its own, and common others.
_LANGUAGES = """
af AFR afrikaans; am AMH amharic; ar ARA arabic arabe arabisch العربية; az AZE azerbaijani;
be BEL belarusian беларуская; bg BUL bulgarian български; bn BEN bengali bangla; bs BOS bosnian;
ca CAT catalan catala; cs CES CZE czech cestina cesky tcheque tschechisch; cy CYM welsh cymraeg;
da DAN danish dansk danois danisch; el ELL GRE greek ελληνικά grec griechisch;
de DEU GER german deutsch allemand aleman tedesco nemcina немецкий ドイツ語;
en ENG english anglais englisch ingles inglese engels anglictina английский 英語 英语 英文;
eo EPO esperanto; es SPA spanish espanol castellano espagnol spanisch spagnolo испанский;
et EST estonian eesti; eu EUS basque euskara; fa FAS persian farsi فارسی; fi FIN finnish suomi;
fr FRA FRE french francais franzosisch frances francese frans французский フランス語 法语;
ga GLE irish gaeilge; gl GLG galician galego; gu GUJ gujarati; ha HAU hausa; he HEB hebrew עברית;
hi HIN hindi हिन्दी; hr HRV croatian hrvatski; hu HUN hungarian magyar; hy HYE armenian;
id IND indonesian; is ISL icelandic islenska; it ITA italian italiano italien italienisch;
ja JPN japanese 日本語 japonais japanisch японский 日语;
ka KAT georgian; kk KAZ kazakh; km KHM khmer;
kn KAN kannada; ko KOR korean 한국어 coreen koreanisch; ku KUR kurdish; lo LAO lao;
lt LIT lithuanian lietuviu; lv LAV latvian latviesu; mk MKD macedonian; ml MAL malayalam;
mn MON mongolian; mr MAR marathi; ms MSA malay; mt MLT maltese; my MYA burmese; nb NOB bokmal;
ne NEP nepali; nl NLD DUT dutch nederlands neerlandais niederlandisch; nn NNO nynorsk;
no NOR norwegian norsk; pa PAN punjabi; pl POL polish polski polonais polnisch; ps PUS pashto;
pt POR portuguese portugues portugais portugiesisch; ro RON romanian romana;
ru RUS russian русский russe russisch ruso ロシア語; si SIN sinhala; sk SLK slovak slovencina;
sl SLV slovenian slovene slovenscina; so SOM somali; sq SQI albanian shqip; sr SRP serbian српски;
sv SWE swedish svenska suedois schwedisch; sw SWA swahili; ta TAM tamil; te TEL telugu;
th THA thai ไทย; tl TGL tagalog filipino; tr TUR turkish turkce; ug UIG uyghur;
uk UKR ukrainian українська; ur URD urdu; uz UZB uzbek; vi VIE vietnamese; xh XHO xhosa;
yo YOR yoruba; zh ZHO CHI chinese 中文 chinois chinesisch 中国語; zu ZUL zulu
"""
_VARIETIES = """
US usa united-states american; GB uk united-kingdom british; CA canada canadian; FR france;
BE belgium belgique; CH switzerland swiss suisse schweiz; DE germany deutschland; AT austria;
BR brazil brasil brazilian; PT portugal; ES spain espana; MX mexico; AU australia; TW taiwan;
CN china prc; RU russia; JP japan; IT italy; NL netherlands; CZ czechia czech-republic;
Hans simplified; Hant traditional; Latn latin; Cyrl cyrillic
"""
_CODE = re.compile(r"([a-z]{2,3})((?:[-_](?:hans|hant|latn|cyrl))?(?:[-_](?:[a-z]{2}|\d{3}))?)")


def fold(text: str) -> str:
    """Lower case without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in letters if not unicodedata.combining(char))


def _table(text: str) -> dict[str, str]:
    rows = [row.split() for row in text.split(";")]
    return {fold(name): row[0] for row in rows for name in row}


_CODES, _SUBTAGS = _table(_LANGUAGES), _table(_VARIETIES)


def language_named(label: str) -> str | None:
    """`fr` for `FR`, `fra` or `Français`; `fr-CA` for `fr_ca` or `French (Canada)`."""
    label = fold(label).strip()
    if (code := _CODE.fullmatch(label)) and code[1] in _CODES:
        return _CODES[code[1]] + code[2].replace("_", "-").upper()
    if (both := re.fullmatch(r"([^(]+)\(([^)]+)\)", label)) and both[1].strip() in _CODES:
        language, inner = _CODES[both[1].strip()], language_named(both[2])
        if inner and inner.split("-")[0] == language:  # French (fr-CA)
            return inner
    words = re.findall(r"[^\s(),_-]+", label)
    for name, rest in ((words[:1], words[1:]), (words[-1:], words[:-1])):
        if name and name[0] in _CODES:
            if not rest:
                return _CODES[name[0]]
            if len(name[0]) > 3 and "-".join(rest) in _SUBTAGS:
                return f"{_CODES[name[0]]}-{_SUBTAGS['-'.join(rest)]}"
    return _CODES.get(both[1].strip()) if both and len(both[1].strip()) > 3 else None

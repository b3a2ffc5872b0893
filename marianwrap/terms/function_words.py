"""Words that carry grammar rather than a subject, and so neither start nor end a term."""

import re

from marianwrap.text.morphology import lemma

_LISTS = {
    "en": """a an the this that these those some any each every all both either neither no not
    only also very too more most much many few less other another such same own i you he she it we
    they me him her us them my your his its our their who whom whose which what when where why how
    and or but nor if then than so as because while whether until unless since though of in on at
    to for from by with without into onto about over under after before between through during
    against within per via up down out off be have do can cannot could will would shall should may
    might must there here now already yet still just again never always please yes etc one two
    three instead don doesn didn isn aren wasn won couldn ll ve re t s get make let like""",
    "fr": """le la les l un une des de du d au aux à ce cet cette ces mon ton son sa ses notre votre
    vos leur leurs je tu il elle on nous vous ils elles me te se s lui y en qui que qu quoi dont où
    et ou mais donc ni car si comme quand lorsque lors ne n pas plus non très trop aussi dans sur
    sous pour par avec sans entre vers chez depuis avant après pendant être avoir pouvoir devoir
    tout toute tous toutes aucun aucune chaque autre même déjà encore ici là c j veuillez oui""",
    "de": """der die das den dem des ein eine einer eines einem einen kein dieser jeder alle ich du
    er sie es wir ihr sich man und oder aber wenn als wie dass ob weil nicht nur auch noch schon
    sehr in im an am auf aus bei beim mit nach von vom vor zu zum zur für ohne um über unter durch
    sein haben werden können müssen sollen wollen dürfen hier da so bitte ja nein""",
    "ru": """в во на по с со к у о об из от до за для без при под над через между после перед и или
    но а если как что чтобы когда где не ни нет да ли же бы я ты он она оно мы вы они это этот тот
    такой весь всё все каждый который свой ваш наш его её их быть мочь можно нельзя должен только
    уже ещё еще также очень слишком здесь""",
    "cs": """v ve na po s se k ke u o z ze od do za pro bez při pod nad přes mezi podle před a i
    nebo ale pokud když jako že aby zda ne ano já ty on ona ono my vy oni si ten tento to toto který
    každý všechen svůj váš jeho být není mít moci muset lze nelze jen pouze už již také příliš""",
}
_WORDS = {language: frozenset(words.split()) for language, words in _LISTS.items()}
_HIRAGANA = re.compile("[\u3041-\u3096]+")


def is_function_word(word: str, language: str) -> bool:
    """For a base language code. Without a list, the shortest words are taken for such."""
    if language == "ja":
        return _HIRAGANA.fullmatch(word) is not None
    if language not in _WORDS:
        return len(word) < 4 and word.isascii() and not word.isupper()
    return word.lower() in _WORDS[language] or lemma(word, language).lower() in _WORDS[language]

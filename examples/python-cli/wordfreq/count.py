import re
from collections import Counter


def most_common(text, top):
    return Counter(re.findall(r"\w+", text.casefold())).most_common(top)

import re
from collections import Counter

TOO_LONG = 32


def is_noise(word):
    """Hashes and keys are not words."""
    return len(word) >= TOO_LONG


def most_common(text, top):
    words = re.findall(r"\w+", text.casefold())
    return Counter(word for word in words if not is_noise(word)).most_common(top)

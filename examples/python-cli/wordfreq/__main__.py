import argparse
import sys

from .count import most_common

parser = argparse.ArgumentParser(prog="wordfreq", description="List the most frequent words on stdin.")
parser.add_argument("--top", type=int, default=3, help="how many words to list")

top = parser.parse_args().top
for word, count in most_common(sys.stdin.read(), top):
    print(f"{count:4} {word}")

"""Answers one question about source code, which it parses and never runs. Both are JSON, on stdin and stdout."""

import json
import os
import sys

sys.path.insert(0, os.path.dirname(__file__))

from vise_python import drafts, outline, outline_of_tests

request = json.load(sys.stdin.buffer)
answer: object
if sys.argv[1] == "outline":
    answer = [outline.outline_of(text) for text in request]
elif sys.argv[1] == "tests":
    answer = outline_of_tests.tests_in(request)
else:
    answer = drafts.drafts_of(**request)
json.dump(answer, sys.stdout)

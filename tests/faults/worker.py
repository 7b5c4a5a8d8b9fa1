"""A process that runs command lines one after another, each opening the campaign afresh as the shell does.

It reads a JSON list of lines, and prints each line's exit status and error once the line has been answered.
"""

import json
import sys

from tests.table import Table

if __name__ == "__main__":
    table = Table(sys.argv[1])
    table.call("status")
    print("ready", flush=True)
    for line in json.loads(sys.stdin.readline()):
        result = table.call(line)
        print(json.dumps([result.status, result.err]), flush=True)

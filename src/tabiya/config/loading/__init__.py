"""From files to a ``Config``, in four steps that ``loader.py`` takes in turn.

1. Read: ``sources.py`` follows ``extends``, and ``reader.py`` gives each file as nodes that know their lines.
2. Merge: ``layers.py`` spells each file's keys (``spelling.py``), and lays it over the last (``merging.py``).
3. Validate: ``validation.py`` hands the result to the model; ``players.py`` does so for each player of a batch.
4. Report: ``messages.py`` follows each of the model's errors back to the line that caused it.
"""

"""Follow the readable model's rules from their text alone, as a colleague would."""

import re

import numpy as np
import pandas as pd


def truth(condition, table):
    if match := re.fullmatch(r"(.+) is (below|at least) (\S+)(?: ± (\S+))?", condition):
        values, cut, fade = table[match[1]].to_numpy(), float(match[3]), float(match[4] or 0)
        below = np.interp(values, [cut - fade, cut + fade], [1, 0]) if fade else 1.0 * (values < cut)
        return below if match[2] == "below" else 1 - below
    column, negation, levels = re.fullmatch(r"(.+) is (not |neither )?(.+)", condition).groups()
    is_among = table[column].astype(object).fillna("blank").astype(str).isin(re.split(" n?or ", levels))
    return 1.0 * (is_among.to_numpy() != bool(negation))


def number(text):
    return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def follow(text, table, fills=None):
    """Each output on each row, before it is bounded. `fills` are what blank numbers count as."""
    filled, outputs = table.fillna(fills or {}), {}

    def holds(condition):
        return truth(condition, table if condition.endswith("blank") else filled)

    for line in map(str.strip, text.splitlines()):
        if line.startswith("RULE"):
            strength = np.ones(len(table))
        elif match := re.fullmatch(r"(?:IF|AND) (.+)", line):
            strength = strength * holds(match[1])
        elif match := re.fullmatch(r"THEN (.+) = (\S+)", line):
            name = match[1]
            outputs[name] = outputs.get(name, 0) + strength * number(match[2])
        elif match := re.fullmatch(r"([-+]) (\S+) (×|if) (.+)", line):
            if match[3] == "if":
                factor = holds(match[4])
            elif shifted := re.fullmatch(r"\((.+) ([-+]) (\S+)\)", match[4]):
                factor = filled[shifted[1]].to_numpy() + float(shifted[2] + shifted[3])
            else:
                factor = filled[match[4]].to_numpy()
            outputs[name] = outputs[name] + strength * number(match[1] + match[2]) * factor
    return pd.DataFrame(outputs)


def bounds(text):
    return [number(end) for end in re.search(r"held between (\S+) and (\S+)\.(?:\s|$)", text).groups()]

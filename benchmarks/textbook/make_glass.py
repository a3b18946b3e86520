"""Prints a 40 by 40 grid in GML. Each edge has a random coupling j of 1 or -1."""
import random

SIDE = 40
coins = random.Random(1)
print("graph [")
for v in range(SIDE * SIDE):
    print(f"node [ id {v} ]")
for v in range(SIDE * SIDE):
    for u in (v + 1, v + SIDE):
        if u < SIDE * SIDE and (u != v + 1 or u % SIDE > 0):
            print(f"edge [ source {v} target {u} j {coins.choice((-1, 1))} ]")
print("]")

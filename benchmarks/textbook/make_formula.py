"""Prints a random formula in DIMACS CNF, with ten literals in each clause."""
import random

VARIABLES, CLAUSES = 2000, 1000
coins = random.Random(1)
print("p cnf", VARIABLES, CLAUSES)
for _ in range(CLAUSES):
    print(*(v * coins.choice((-1, 1)) for v in coins.sample(range(1, VARIABLES + 1), 10)), 0)

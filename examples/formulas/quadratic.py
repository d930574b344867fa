"""Solves A x² + B x + C = 0."""

from math import sqrt

a = float(input("A="))
b = float(input("B="))
c = float(input("C="))
d = b * b - 4 * a * c
if d < 0:
    print("NO REAL ROOTS")
else:
    print((-b + sqrt(d)) / (2 * a))
    print((-b - sqrt(d)) / (2 * a))

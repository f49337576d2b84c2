"""Six samples, as the columns that a file of results may have."""

TRUE, PREDICTED, OTHER = [1, 0, 1, 0, 1, 0], [1, 0, 0, 0, 1, 1], [1, 1, 0, 0, 1, 0]
P1 = [0.9, 0.2, 0.4, 0.1, 0.8, 0.6]
P0 = [0.1, 0.8, 0.6, 0.9, 0.2, 0.4]
CONFIDENCE = [0.9, 0.8, 0.6, 0.9, 0.8, 0.6]
IDS, AGES = range(101, 107), [22, 38, 26, 35, 31, 54]
PRICES, ESTIMATES = [3.5, 2.1, 7.7, 4.2, 9.9, 1.0], [3.1, 2.5, 7.0, 4.9, 9.1, 1.4]
FILES = [f"scan_{n}.png" for n in IDS]

"""Further workloads for the recorder: tables, objects, generators, sets, arrays and coroutines."""

import asyncio
import math
from collections import Counter, deque
from dataclasses import dataclass

import numpy as np


def edit_distance(n=70):
    first, second = "kitten" * n, "sitting" * n
    table = [[0] * (n + 1) for _ in range(n + 1)]
    for i in range(1, n + 1):
        for j in range(1, n + 1):
            cost = first[i - 1] != second[j - 1]
            table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + cost)
    return table[n][n]


class Particle:
    def __init__(self, position):
        self.position = position
        self.speed = 1.0

    def move(self, time):
        self.speed -= self.position * time
        self.position += self.speed * time


def particles(n=150):
    swarm = [Particle(i / 10) for i in range(20)]
    for _ in range(n):
        for particle in swarm:
            particle.move(0.01)
    return round(swarm[3].position, 6)


def collatz(start):
    while start != 1:
        start = start // 2 if start % 2 == 0 else 3 * start + 1
        yield start


def generators(n=120):
    highest = 0
    for start in range(2, n):
        for value in collatz(start):
            highest = max(highest, value)
    return highest


def flood(n=30):
    seen, waiting, steps = {(0, 0)}, deque([(0, 0)]), 0
    while waiting:
        x, y = waiting.popleft()
        for place in ((x + 1, y), (x, y + 1)):
            if max(place) < n and place not in seen:
                seen.add(place)
                waiting.append(place)
        steps += 1
    return steps


def word_counts(n=3000):
    counts = Counter()
    for i in range(n):
        word = f" Word{i * i % 41} ".strip().lower()
        counts[word] += 1
    return len(counts)


@dataclass
class Account:
    balance: float = 0.0
    payments: int = 0

    def pay(self, other, amount):
        if amount <= self.balance:
            self.balance -= amount
            other.balance += amount
            self.payments += 1


def accounts(n=2000):
    everyone = [Account(100.0) for _ in range(10)]
    for i in range(n):
        everyone[i % 10].pay(everyone[i * 7 % 9], i % 30)
    return everyone[0].payments


def pendulum(n=2000):
    angles, speed = np.ones(n), 0.0
    for i in range(1, n):
        speed -= 0.01 * math.sin(angles[i - 1])
        angles[i] = angles[i - 1] + 0.01 * speed
    return round(float(angles[-1]), 6)


def newton(n=1000):
    total = 0.0
    for square in range(1, n):
        root = float(square)
        while abs(root * root - square) > 1e-6:
            root = (root + square / root) / 2
        total += root
    return round(total, 3)


async def triangle(n):
    total = 0
    for i in range(n):
        total += i
        if i % 100 == 0:
            await asyncio.sleep(0)
    return total


async def two_triangles(n):
    return await asyncio.gather(triangle(n), triangle(n))


def coroutines(n=2000):
    return asyncio.run(two_triangles(n))

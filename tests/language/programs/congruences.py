"""Products that only their remainders bring back into range."""

MODULUS = 10**9 + 7


def main() -> None:
    ansi = lehmer = digest = cubic = masked = 12345
    for n in 0, 1, -7, 2**31 - 1, -(2**31), 2**30, 99991:
        ansi = (ansi * 1103515245 + 12345) % 2**31
        lehmer = lehmer * 16807 % 2147483647
        digest = (n + 31 * digest) % MODULUS
        cubic = (cubic * n - n**3) % MODULUS
        masked = (masked * 1664525 - n * ansi) & 0x7FFFFFFF
        print(ansi, lehmer, digest, cubic, masked, n * n % 100000, pow(n, 5, -MODULUS))
        print((-1) ** ansi, (n * 1103515245 + 12345) % 32768, n * -69069069 % 1000)

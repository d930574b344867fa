"""Measures generated TI-BASIC: each kernel beside its tuned twin, and the games' answers to keys.

python bench/calculator.py

Times are the emulator's model of a TI-83 Plus, so every figure repeats exactly.
"""

from statistics import mean

from tables import heading, row

from support.ti83_kernels import GAME_LOOPS, KERNELS, answer_times, mean_ratios, measure_kernel


def compare(paths):
    pairs = [measure_kernel(path) for path in paths]
    heading("Kernel", "Bytes", "Twin", "Ratio", "ms", "Twin", "Ratio")
    for path, (ours, twin) in zip(paths, pairs):
        sizes = ours.size, twin.size, ours.size / twin.size
        row(path.stem, *sizes, round(ours.ms), round(twin.ms), ours.ms / twin.ms)
    size_ratio, time_ratio = mean_ratios(pairs)
    row("geometric mean", "", "", size_ratio, "", "", time_ratio)


def main():
    compare(KERNELS)
    compare(GAME_LOOPS)
    heading("Key", "Mean ms", "Slowest")
    for kind, times in answer_times().items():
        row(kind, round(mean(times)), round(max(times)))


if __name__ == "__main__":
    main()

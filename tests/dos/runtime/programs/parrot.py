"""Only prints and asks."""

import sys

print("╔═ café ═╗\n\ta tab", end=" ")
while (line := input("say? ")) != "stop":
    if line == "codes":
        text = input()
        print([ord(letter) for letter in text], text < "ñ", text.find("é"))
    elif line == "exit":
        sys.exit(3)
    elif line == "sulk":
        sys.exit("this goes to standard error")
    else:
        print("<", end="")
        print(line, end="")
        print(">", len(line))
print("no line end", end="")

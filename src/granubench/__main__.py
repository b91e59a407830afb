from granubench.cli import main

main()

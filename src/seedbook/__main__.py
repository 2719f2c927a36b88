from seedbook.cli import main

main()

from flipflop.cli import main

main()

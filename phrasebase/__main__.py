from phrasebase.cli import main

main()

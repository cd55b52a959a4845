from nextcard.main import main

main()

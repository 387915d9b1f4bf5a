from playsense.cli.app import main

main()

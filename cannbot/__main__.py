from cannbot.cli.app import main

main()

from journey_cli.main import main

main()

from marianwrap.cli.main import main

main()

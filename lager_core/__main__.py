from lager_core.cli import main

main()

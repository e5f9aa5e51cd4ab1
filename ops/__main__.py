from etabli.ops.main import main

main()

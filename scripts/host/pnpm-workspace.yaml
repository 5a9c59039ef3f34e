nodeLinker: hoisted
ignoreScripts: true

title: "Mutation\ntest"
tooltip: "Change each parameter, regenerate, measure and roll back, even if the sections already fail. Hold Esc to cancel."

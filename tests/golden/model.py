import keras


def build(dim, classes):
    model = keras.Sequential([keras.Input((dim,)), keras.layers.Dense(classes, "softmax")])
    model.compile("adam", "categorical_crossentropy")
    return model

"""A model of your own: a small convolutional network for 28 × 28 images."""

import keras


def build() -> keras.Model:
    """Return a compiled Keras model, or a scikit-learn estimator. Points are reshaped to the model's input."""
    model = keras.Sequential(
        [
            keras.Input((28, 28, 1)),
            keras.layers.Conv2D(8, 5, strides=2, activation="relu"),
            keras.layers.Conv2D(16, 3, strides=2, activation="relu"),
            keras.layers.Flatten(),
            keras.layers.Dense(1, activation="sigmoid"),
        ]
    )
    model.compile("adam", "binary_crossentropy")
    return model

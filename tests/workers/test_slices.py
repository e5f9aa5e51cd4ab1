import io

from hypothesis import given
from hypothesis import strategies as st

from etabli.workers.text.slices import read_slice

texts = st.text("aé日😀\n", max_size=40)


@given(texts, st.integers(4, 12))
def test_slices_read_one_after_another_make_up_the_text(text, length):
    file, slices = io.BytesIO(text.encode()), []
    while not slices or slices[-1].end < slices[-1].size:
        slices.append(read_slice(file, slices[-1].end if slices else 0, length))
    assert "".join(each.text for each in slices) == text


@given(texts, st.none() | st.integers(0, 200), st.integers(4, 12))
def test_a_slice_from_anywhere_holds_whole_characters(text, offset, length):
    found = read_slice(io.BytesIO(text.encode()), offset, length)
    assert found.text == text.encode()[found.start : found.end].decode()
    assert offset is not None or found.end == found.size

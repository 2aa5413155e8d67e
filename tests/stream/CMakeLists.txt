harrow_add_test(stream_test SOURCES stream_test.cpp LIBRARIES harrow_stream)

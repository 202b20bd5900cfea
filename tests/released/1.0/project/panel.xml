<?xml version="1.0"?>
<Autodesk_Cache_File>
  <cacheType Type="OneFile" Format="mcx"/>
  <time Range="0-200"/>
  <cacheTimePerFrame TimePerFrame="100"/>
  <cacheVersion Version="2.0"/>
  <Channels>
    <channel0 ChannelName="panel_positions" ChannelType="FloatVectorArray" ChannelInterpretation="positions" SamplingType="Regular" SamplingRate="100" StartTime="0" EndTime="200"/>
    <channel1 ChannelName="panel_strain" ChannelType="FloatArray" ChannelInterpretation="strain" SamplingType="Regular" SamplingRate="100" StartTime="0" EndTime="200"/>
    <channel2 ChannelName="panel_stress" ChannelType="FloatArray" ChannelInterpretation="stress" SamplingType="Regular" SamplingRate="100" StartTime="0" EndTime="200"/>
    <channel3 ChannelName="panel_pressure" ChannelType="FloatArray" ChannelInterpretation="pressure" SamplingType="Regular" SamplingRate="100" StartTime="0" EndTime="200"/>
    <channel4 ChannelName="panel_strain_scaled" ChannelType="FloatArray" ChannelInterpretation="strain_scaled" SamplingType="Regular" SamplingRate="100" StartTime="0" EndTime="200"/>
    <channel5 ChannelName="panel_stress_scaled" ChannelType="FloatArray" ChannelInterpretation="stress_scaled" SamplingType="Regular" SamplingRate="100" StartTime="0" EndTime="200"/>
    <channel6 ChannelName="panel_pressure_scaled" ChannelType="FloatArray" ChannelInterpretation="pressure_scaled" SamplingType="Regular" SamplingRate="100" StartTime="0" EndTime="200"/>
  </Channels>
</Autodesk_Cache_File>
